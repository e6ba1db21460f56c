"""Asking models: one client, and the engines that say how its server comes to be."""
