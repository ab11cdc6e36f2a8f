"""The figures and claims of Bai, Pascal, Calhoun and Wang's GSSL paper."""
