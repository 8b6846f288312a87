"""Form: abilities that drift through time, and that learn from score margins."""

from headtohead.ratings.dynamic.fitting import Form, fit_form, walk_forward

__all__ = ["Form", "fit_form", "walk_forward"]
