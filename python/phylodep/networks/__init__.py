"""DyNet layers that components share. DyNet has one graph, so only training processes load it."""

import dynet_config

# Before DyNet is imported, or it reads sys.argv and takes 512 MB. Its pools grow as needed.
dynet_config.set(mem="32,32,32,8", random_seed=1)

import dynet as dy  # noqa: E402

__all__ = ["dy"]
