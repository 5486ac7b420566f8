"""The recommenders of Mrosek et al. 2009. Formulas are numbered as in that paper."""
