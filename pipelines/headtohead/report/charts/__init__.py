"""Charts as SVG text, so that one drawing serves a page, a file, a notebook and Dagster."""

from headtohead.report.charts.abilities import Scale, abilities_chart
from headtohead.report.charts.chart import Chart, check_chart_path

__all__ = ["Chart", "Scale", "abilities_chart", "check_chart_path"]
