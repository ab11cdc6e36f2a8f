"""Distances, similarities and graphs between samples."""
