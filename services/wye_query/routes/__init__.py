"""One module a feature. Each function that `serves` an endpoint is found by `make_app`."""
