"""The subcommands. They import the Agents SDK and Gradio only when run, so `--help` is quick."""
