# Settings for whenwith. None is required; each is shown with its default.

# The folder that holds rspec_metadata/, the analysis of each file. It need not be committed.
# metadata_path: tmp

# How to build your classes, what to stub and what to skip goes in .whenwith/rules/*.yml.
# `whenwith rules` lists what is loaded.
