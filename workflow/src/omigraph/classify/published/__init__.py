"""GSSL as Bai, Pascal, Calhoun and Wang published it, and the methods that they compare."""
