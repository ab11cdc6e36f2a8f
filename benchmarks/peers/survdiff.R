# Rscript survdiff.R TABLE PERMUTATIONS: prints the statistic, its permutation p and the seconds.
library(survival)
arguments <- commandArgs(trailingOnly = TRUE)
patients <- read.csv(arguments[1])
outcome <- Surv(patients$time, patients$event)
statistic <- function(cluster) survdiff(outcome ~ cluster)$chisq
set.seed(0)
observed <- statistic(patients$cluster)
took <- system.time(null <- replicate(as.integer(arguments[2]), statistic(sample(patients$cluster))))
cat(sprintf("%.12g", c(observed, mean(null >= observed), took[["elapsed"]])), "\n")
