from .cli._main import main

main(prog_name="sumfw")
