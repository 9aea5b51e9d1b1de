"""The DyNet graphs. Only a training process imports this package, as DyNet is one global graph."""

import dynet_config

# Before DyNet is imported, or it reads sys.argv and takes 512 MB. Its pools grow as needed.
dynet_config.set(mem="32,32,32,8", random_seed=1)
