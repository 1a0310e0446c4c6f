from rowledger.cli import main

main()
