# The alert rules and the dashboard: docs/fleet.md.
dist_pkgdata_DATA = monitoring/alerts.yml monitoring/dashboard.json
