"""Saved logs and JUnit reports in, test runs out.

files -> documents -> encoding -> junit, or: jobs (columns, timestamps) -> markers -> steps (containers) -> Scanner.
Text travels as UTF-8 in blocks of whole lines, each line led by its newline.
"""
