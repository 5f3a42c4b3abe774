"""The methods that come with tui-eval. They load and work as anyone's plugins do."""
