"""What people should hear, as facts. A channel words it later, when `delivery/` finds it due."""
