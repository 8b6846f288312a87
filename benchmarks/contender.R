# An R package's fit of one file, reported as contender.py reports it.
# Usage: Rscript contender.R BradleyTerry2|brms FILE REPEATS
args <- commandArgs(TRUE)
suppressMessages(library(args[1], character.only = TRUE))
games <- read.csv(args[2])

fit <- switch(args[1],
  BradleyTerry2 = function() {
    teams <- sort(unique(c(games$model_a, games$model_b)))
    counts <- table(
      factor(ifelse(games$winner == "model_a", games$model_a, games$model_b), teams),
      factor(ifelse(games$winner == "model_a", games$model_b, games$model_a), teams))
    pairs <- countsToBinomial(counts)
    BTabilities(BTm(cbind(win1, win2), player1, player2, data = pairs))[, "ability"]
  },
  brms = function() {
    if (!nzchar(system.file("include", package = "BH"))) rstan::rstan_options(boost_lib = "/usr/include")  # as on Debian
    games$won <- as.integer(games$winner == "home")
    games$plus <- 1
    games$minus <- -1
    capture.output(model <- brm(
      won ~ 0 + Intercept + (1 | mm(home_team, visiting_team, weights = cbind(plus, minus), scale = FALSE)),
      games, bernoulli(), c(prior(normal(0, 1), class = b), prior(exponential(0.1), class = sd)),
      cores = 2, seed = 1, refresh = 0))
    ranef(model)[[1]][, "Estimate", 1]
  })

times <- sapply(0:as.integer(args[3]), function(turn) {
  began <- Sys.time()
  abilities <<- fit()
  as.numeric(Sys.time() - began, units = "secs")
})
cat(sprintf('{"seconds": %f, "abilities": {%s}}\n',
  median(if (length(times) > 1) times[-1] else times),
  paste0('"', names(abilities), '": ', sprintf("%.8f", abilities), collapse = ", ")))
