{% extends "bevy/shader.wgsl" %}
