import time

import numpy as np
import torch

started = time.time()
images = torch.from_numpy(np.random.default_rng().normal(size=(4, 1, 3, 3))).float()
model = torch.nn.Sequential(torch.nn.Conv2d(1, 2, 1), torch.nn.BatchNorm2d(2), torch.nn.Dropout())
optimizer = torch.optim.Adam(model.parameters())
noise = model(torch.ones(2, 1, 3, 3))
for batch in torch.utils.data.DataLoader(images, shuffle=True, num_workers=1):
    with torch.autocast("cpu"):
        loss = (model(batch) * 2).float().square().mean()
    if loss > 0:
        loss.backward()
    optimizer.step()
elapsed = time.time() - started
