# Writes the files beside it: Rscript write.R
values <- matrix((1:20) / 4, 5, dimnames = list(paste0("g", 1:5), paste0("s", 1:4)))
values[2, 3] <- NA
counts <- matrix(1:20, 5, dimnames = dimnames(values))
counts[2, 3] <- NA
clinical <- data.frame(
  id = colnames(values), y = factor(c("a", "é", NA, "a")), age = c(50L, NA, 61L, 70L),
  dead = c(TRUE, FALSE, NA, TRUE), seen = as.Date("2020-01-01") + 0:3
)
saveRDS(values, "matrix.rds")
saveRDS(as.data.frame(t(values)), "frame.rds", compress = "xz")
saveRDS(unname(values), "nameless.rds")
study <- list(rna = values, counts = counts)
save(study, clinical, file = "study.RData")
