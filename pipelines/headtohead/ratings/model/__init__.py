"""What a model is: a likelihood and a prior over the columns of a design."""
