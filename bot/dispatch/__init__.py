"""From a payload to a listener and back: who asks, how they are answered, how it ended."""
