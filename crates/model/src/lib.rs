//! One client for Ollama, OpenAI-compatible endpoints and commands that stand in for a model.
