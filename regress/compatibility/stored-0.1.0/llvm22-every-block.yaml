
Contexts:
  - Guid:            5
    TotalRootEntryCount: 1
    Counters:        [ 1 ]
  - Guid:            4096
    TotalRootEntryCount: 12
    Counters:        [ 10, 4 ]
    Unhandled:
      - Guid:            7
        Counters:        [ 3 ]
      - Guid:            8
        Counters:        [ 2, 0 ]
    Callsites:
      - [  ]
      - - Guid:            2000
          Counters:        [ 4 ]
        - Guid:            18000000000000000000
          Counters:        [ 6, 18446744073709551615, 4294967296, 1000000000000, 
                             1000000000000, 31, 32, 0 ]
          Callsites:
            - - Guid:            2000
                Counters:        [ 1 ]
      - [  ]
      - - Guid:            4096
          Counters:        [ 1, 0 ]
FlatProfiles:
  - Guid:            9
    Counters:        [ 1 ]
  - Guid:            2000
    Counters:        [ 77 ]
