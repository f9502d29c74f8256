"""Saying what was counted: in words, as a CSV and as a picture. The arithmetic is in `counting`.

Summary    one `Tally` in sentences, which every screen shares
Report     several tallies, one for each `ReportRow`: a thread, or a group in a file
ExportRow  one comment and its label, in a CSV
"""
