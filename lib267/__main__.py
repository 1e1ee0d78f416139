from lib267.cli import main

main()
