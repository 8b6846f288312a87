-- One row per dynamic model's latest fit, in full, for the forecast commands to start from.
select * from fits.posteriors
