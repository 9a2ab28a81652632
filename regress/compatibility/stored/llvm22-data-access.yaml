---
# MemProfSummary:
#   Total contexts: 2
#   Total cold contexts: 1
#   Total hot contexts: 0
#   Maximum cold context total size: 4096
#   Maximum warm context total size: 64
#   Maximum hot context total size: 0
#   Num hot symbols and string literals: 3
#   Num known cold symbols: 2
#   Num known cold string literals: 2
---
HeapProfileRecords:
  - GUID:            0xdb956436e78dd5fa
    CallSites:
      - Frames:
          - { Function: 0xdb956436e78dd5fa, LineOffset: 4, Column: 3, IsInlineFrame: false }
        CalleeGuids:     [ 0x3d44a4ada8ec882e, 0x1234 ]
  - GUID:            0x3d44a4ada8ec882e
    AllocSites:
      - Callstack:
          - { Function: 0x36a7329094623b9c, LineOffset: 1, Column: 12, IsInlineFrame: true }
          - { Function: 0x3d44a4ada8ec882e, LineOffset: 7, Column: 5, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 4, Column: 3, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      3
          TotalAccessCount: 0
          MinAccessCount:  0
          MaxAccessCount:  0
          TotalSize:       4096
          MinSize:         0
          MaxSize:         2048
          AllocTimestamp:  0
          DeallocTimestamp: 0
          TotalLifetime:   900000
          MinLifetime:     0
          MaxLifetime:     0
          AllocCpuId:      0
          DeallocCpuId:    0
          NumMigratedCpu:  0
          NumLifetimeOverlaps: 0
          NumSameAllocCpu: 0
          NumSameDeallocCpu: 0
          DataTypeId:      0
          TotalAccessDensity: 0
          MinAccessDensity: 0
          MaxAccessDensity: 0
          TotalLifetimeAccessDensity: 0
          MinLifetimeAccessDensity: 0
          MaxLifetimeAccessDensity: 0
          AccessHistogramSize: 0
          AccessHistogram: 0
      - Callstack:
          - { Function: 0x3d44a4ada8ec882e, LineOffset: 9, Column: 2, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 4, Column: 3, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalAccessCount: 0
          MinAccessCount:  0
          MaxAccessCount:  0
          TotalSize:       64
          MinSize:         0
          MaxSize:         0
          AllocTimestamp:  0
          DeallocTimestamp: 0
          TotalLifetime:   0
          MinLifetime:     0
          MaxLifetime:     0
          AllocCpuId:      0
          DeallocCpuId:    0
          NumMigratedCpu:  0
          NumLifetimeOverlaps: 0
          NumSameAllocCpu: 0
          NumSameDeallocCpu: 0
          DataTypeId:      0
          TotalAccessDensity: 0
          MinAccessDensity: 0
          MaxAccessDensity: 0
          TotalLifetimeAccessDensity: 7777
          MinLifetimeAccessDensity: 0
          MaxLifetimeAccessDensity: 0
          AccessHistogramSize: 0
          AccessHistogram: 0
DataAccessProfiles:
  SampledRecords:
    - Symbol:          table
      AccessCount:     9000
      Locations:
        - FileName:        'src/table.c'
          Line:            12
        - FileName:        "größe.h"
          Line:            3
    - Symbol:          counter.__uniq.77
      AccessCount:     41
    - Hash:            99
      AccessCount:     7
      Locations:
        - FileName:        'src/table.c'
          Line:            80
  KnownColdSymbols:
    - banner
    - usage
  KnownColdStrHashes: [ 111, 222 ]
...
