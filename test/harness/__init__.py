"""Runs ompwave's LIT suite on many targets, and packs it for machines with no compiler."""
