"""The data quality dashboard: one HTML file that works offline."""
