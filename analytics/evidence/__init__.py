"""Evidence for trajectories across studies, from each patient's own relations."""
