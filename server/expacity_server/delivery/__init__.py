"""Getting notices out through any channel: what is due, leases, retries and digests."""
