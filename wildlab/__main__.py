from wildlab.cli import main

main()
