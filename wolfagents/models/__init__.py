"""From a request to a usable reply: providers, the offline model, repairs and retries. Private."""
