-- One row per saved state of a dynamic model's filter, for the forecast commands to go on from.
select * from fits.checkpoints
