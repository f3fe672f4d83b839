from tests.support.hostless import gate, new_agent

__all__ = ["gate", "new_agent"]
