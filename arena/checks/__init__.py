"""This package tries out bots, the sandbox and toolchains before a tournament needs them."""
