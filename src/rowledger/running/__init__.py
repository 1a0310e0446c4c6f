"""`rowledger run`: the inbox, the build, the dashboard and the alerts, with nobody watching."""
