"""What people read: the terminal, spreadsheets and files. Users' text stays text in each."""
