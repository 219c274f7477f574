// dxc: -T lib_6_8 -enable-16bit-types
// Every attribute of a node and of its parameters.
struct Header { uint tag; uint16_t3 grid : SV_DispatchGrid; };
struct Batch { double weight; Header header; };
struct [NodeTrackRWInputSharing] Tile { uint index; };
struct Leaf { uint16_t id; };
RWStructuredBuffer<uint> result : register(u0);
groupshared uint counts[6];

[Shader("node")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(8, 4, 2)] [NumThreads(4, 1, 1)] [WaveSize(16, 64, 32)]
[NodeLocalRootArgumentsTableIndex(3)]
void Split(DispatchNodeInputRecord<Batch> batch, uint i : SV_GroupIndex,
           [MaxRecords(4)] [NodeID("Tiles", 1)] NodeOutput<Tile> tiles,
           [MaxRecordsSharedWith(tiles)] [NodeArraySize(3)] [AllowSparseNodes] NodeOutputArray<Leaf> Leaves,
           [MaxRecords(2)] [UnboundedSparseNodes] EmptyNodeOutputArray Signals) {
  counts[i] = batch.Get().header.tag;
  Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
  result[i] = counts[5 - i];
}

[Shader("node")] [NodeID("Tiles", 1)] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]
void Shade(globallycoherent RWDispatchNodeInputRecord<Tile> tile) { tile.Get().index = 1; }

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(8, 1, 1)]
void Leaves([MaxRecords(8)] GroupNodeInputRecords<Leaf> leaves) { result[0] = leaves.Count(); }

[Shader("node")] [NodeLaunch("thread")] [NodeShareInputOf("Leaves")]
void Watch(ThreadNodeInputRecord<Leaf> leaf) { result[1] = leaf.Get().id; }

[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(4)]
void Again(ThreadNodeInputRecord<Leaf> leaf, [MaxRecords(1)] NodeOutput<Leaf> Again) {}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void Signals([MaxRecords(3)] EmptyNodeInput signals) { result[2] = signals.Count(); }
