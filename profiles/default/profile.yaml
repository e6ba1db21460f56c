# Applies to every run, beside any --profile, and overrides it key by key. So no resources here.
software-deployment-method: conda
