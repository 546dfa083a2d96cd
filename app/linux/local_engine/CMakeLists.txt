tutor_library(local_engine USES base trace storage findings course engine system compiler launcher)
