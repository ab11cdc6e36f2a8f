# Rscript answers.R [FOLDER]: R's answers for the cohorts in FOLDER/cohorts.tsv, written beside it.
# Without a folder, it first simulates the cohorts that the tests use, into the current folder.
library(survival)
folder <- c(commandArgs(trailingOnly = TRUE), ".")[1]
store <- function(table, name) {
  numeric <- sapply(table, is.double)
  table[numeric] <- lapply(table[numeric], signif, 10)
  write.table(table, file.path(folder, paste0(name, ".tsv")), sep = "\t", quote = FALSE, row.names = FALSE)
}

simulate <- function(name, sizes, coarse, censored, shape = 1) {
  cluster <- rep(seq_along(sizes), sizes)
  n <- length(cluster)
  age <- round(rnorm(n, 60, 10))
  time <- rweibull(n, ifelse(cluster == 2, shape, 1), 500 / exp(0.3 * cluster + 0.03 * (age - 60)))
  data.frame(
    cohort = name, cluster, time = floor(time / coarse) * coarse, event = rbinom(n, 1, 1 - censored),
    age = ifelse(runif(n) < 0.1, NA, age), stage = sample(c("I", "II", "III"), n, TRUE, 3:1)
  )
}
if (folder == ".") {
  set.seed(1)
  store(rbind(
    simulate("plain", c(50, 35, 20), 1, 0.3),
    simulate("tied", c(40, 30, 20, 12), 60, 0.25),
    simulate("crossing", c(45, 40), 1, 0.2, shape = 4),
    simulate("uncensored", c(20, 12, 8), 1, 0), # Even sizes: each curve rests at exactly one half.
    simulate("censored", c(40, 25), 5, 0.7)
  ), "cohorts")
}

cohorts <- read.delim(file.path(folder, "cohorts.tsv"))
each <- function(answer) do.call(rbind, lapply(split(cohorts, cohorts$cohort), function(d) {
  cbind(cohort = d$cohort[1], answer(d))
}))
curves <- function(d) survfit(Surv(time, event) ~ cluster, d, conf.type = "log-log")
by_size <- function(x, event) relevel(factor(x), names(which.max(table(x) * (tapply(event, x, sum) > 0))))

store(each(function(d) {
  s <- summary(curves(d))$table
  data.frame(cluster = sort(unique(d$cluster)), median = s[, "median"], lower = s[, "0.95LCL"], upper = s[, "0.95UCL"])
}), "medians")

store(each(function(d) {
  s <- summary(curves(d), times = c(60, 200, 365))
  data.frame(
    cluster = sub("cluster=", "", s$strata), time = s$time, at_risk = s$n.risk, survival = s$surv,
    lower = s$lower, upper = s$upper
  )
}), "fixed_times")

store(each(function(d) {
  pairs <- combn(sort(unique(d$cluster)), 2)
  statistic <- function(kept) survdiff(Surv(time, event) ~ cluster, d[d$cluster %in% kept, ])$chisq
  data.frame(
    cluster = c(NA, pairs[1, ]), other = c(NA, pairs[2, ]),
    statistic = c(statistic(d$cluster), apply(pairs, 2, statistic))
  )
}), "logrank")

cox <- function(d, model, variables) {
  d <- na.omit(d[c("time", "event", variables)])
  for (name in setdiff(variables, "age")) d[[name]] <- by_size(d[[name]], d$event)
  fitted <- function(terms) coxph(reformulate(c("1", terms), "Surv(time, event)"), d, x = TRUE, eps = 1e-11)
  fit <- fitted(variables)
  s <- summary(fit)
  variable <- rep(variables, lengths(fit$assign))
  gain <- sapply(variables, function(v) fit$loglik[2] - tail(fitted(setdiff(variables, v))$loglik, 1))
  data.frame(
    model, variable, level = substring(names(coef(fit)), nchar(variable) + 1), n = fit$n, events = fit$nevent,
    hazard_ratio = s$conf.int[, 1], lower = s$conf.int[, 3], upper = s$conf.int[, 4], p = s$coefficients[, 5],
    p_variable = pchisq(2 * gain, lengths(fit$assign), lower.tail = FALSE)[variable],
    p_proportional = cox.zph(fit, terms = FALSE, global = FALSE)$table[, "p"],
    p_proportional_variable = cox.zph(fit)$table[variable, "p"], row.names = NULL
  )
}
store(each(function(d) rbind(cox(d, "unadjusted", "cluster"), cox(d, "adjusted", c("cluster", "age", "stage")))), "cox")
