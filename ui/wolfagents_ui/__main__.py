from wolfagents_ui.cli import main

main()
