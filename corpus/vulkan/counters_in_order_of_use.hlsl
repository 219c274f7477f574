// dxc: -T cs_6_0 -E main -spirv
// Counters are made as the code is translated, the entry point first, and also for a buffer that is only copied.
RWStructuredBuffer<uint> called, passed, direct;
void helper(RWStructuredBuffer<uint> copy) { copy[0] = called[called.IncrementCounter()]; }
[numthreads(1, 1, 1)] void main() { helper(passed); direct[direct.IncrementCounter()] = 1; }
