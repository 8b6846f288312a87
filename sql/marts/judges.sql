-- One row per judge in a fit, where the source names judges.
select * from fits.judges
