package org.apache.maven.execution;

/** Stands in for Maven's type while the listener compiles. The listener reads it by reflection. */
public class MojoExecutionEvent {}
