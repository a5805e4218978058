# Time one method of R's on the data in a file: Rscript peers.R FILE ROWS METHOD TAU...
# Prints the seconds, then the result.
arguments <- commandArgs(TRUE)
method <- arguments[3]
taus <- as.numeric(arguments[-(1:3)])
data <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), as.integer(arguments[2]))
y <- data[, 1]
x <- cbind(1, data[, -1])
suppressMessages(library(quantreg))
if (method == "mcmc") suppressMessages(library(MCMCpack))
set.seed(1)

job <- switch(method,
  xy = , pxy = function() apply(boot.rq(x, y, taus, R = 500, bsmethod = method, coef = rq.fit(x, y, taus)$coef)$B, 2, sd),
  mcmc = function() MCMCquantreg(y ~ x - 1, tau = taus, burnin = 500, mcmc = 10000),
  pfnb = function() rq.fit.pfnb(x, y, taus)$coefficients,
  qfnb = function() rq.fit.qfnb(x, y, taus)$coefficients,
  function() sapply(taus, function(tau) rq.fit(x, y, tau, method = method)$coefficients)
)
times <- c()
while (!length(times) || sum(times) < 0.15 || (length(times) < 2 && times[1] < 1)) {
  began <- Sys.time()
  result <- suppressWarnings(job())
  times <- c(times, as.numeric(Sys.time() - began, units = "secs"))
}
cat("\nRESULT", sprintf("%.17g", c(min(times), as.numeric(result))), "\n")
