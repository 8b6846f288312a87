-- One row per term of a fit, coded against the reference team as R prints it.
select * from fits.coefficients
