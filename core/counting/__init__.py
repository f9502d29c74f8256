"""Labels, reasons and the arithmetic on them. People label, and this only counts.

Each of these is made from the one above it:

    Progress  one rater's stored labels and reasons, set against a thread's replies
    Tally     how many of each label (`Counts`), out of how many, with any `Sample` and reasons
    Figures   the ratio, shares and split: the sample's alone, where there is an interval

A file or typed counts have no thread, so they start at `Tally`. `core.reporting` puts a tally into
words and pictures.
"""
