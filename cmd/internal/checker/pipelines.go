package checker

func (c *Checker) checkPipelines() error { return nil }
